#!/bin/sh
# Runs `bandhu prepare` as a task, and fails if it does. services.tf calls it.
set -eu

task=$(aws ecs run-task --cluster "$CLUSTER" --task-definition "$TASK" --launch-type FARGATE \
  --network-configuration "$NETWORK" --query 'tasks[0].taskArn' --output text)
ask() {
  aws ecs describe-tasks --cluster "$CLUSTER" --tasks "$task" --query "tasks[0].$1" --output text
}

# Not `aws ecs wait`, which gives up after ten minutes.
while status=$(ask lastStatus) && [ "$status" != STOPPED ] && [ "$status" != None ]; do sleep 10; done
if [ "$(ask 'containers[0].exitCode')" != 0 ]; then
  echo "The release step failed: $(ask stoppedReason). See \`aws logs tail $CLUSTER\`." >&2
  exit 1
fi
