#!/bin/sh
# Runs `bandhu prepare` as a task, and fails if it does. services.tf calls it.
set -eu

task=$(aws ecs run-task --cluster "$CLUSTER" --task-definition "$TASK" --launch-type FARGATE \
  --network-configuration "$NETWORK" --query 'tasks[0].taskArn' --output text)
ask() {
  aws ecs describe-tasks --cluster "$CLUSTER" --tasks "$task" --query "tasks[0].$1" --output text
}

# Not `aws ecs wait`, which gives up after ten minutes.
# ECS may not list a new task at once, so only six misses end the wait.
misses=0
while [ "$misses" -lt 6 ] && sleep 10; do
  case $(ask lastStatus || echo None) in
    STOPPED) break ;;
    None) misses=$((misses + 1)) ;;
  esac
done
if [ "$(ask 'containers[0].exitCode')" != 0 ]; then
  echo "The release step failed: $(ask stoppedReason). See \`aws logs tail $CLUSTER\`." >&2
  exit 1
fi
