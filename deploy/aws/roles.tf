# What ECS may do to start a task, what Bandhu may do, and what the GPU node may do.

resource "aws_iam_role" "of" {
  for_each = { starter = "ecs-tasks", task = "ecs-tasks", gpu = "ec2" }
  name     = "${local.name}-${each.key}"
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "${each.value}.amazonaws.com" } }]
  })
}

locals {
  # For a shell through Session Manager.
  shell = {
    Action   = [for verb in ["CreateControl", "CreateData", "OpenControl", "OpenData"] : "ssmmessages:${verb}Channel"]
    Resource = ["*"]
  }

  allowed = {
    starter = [
      { Action = ["ecr:GetAuthorizationToken"], Resource = ["*"] },
      {
        Action   = ["ecr:BatchCheckLayerAvailability", "ecr:BatchGetImage", "ecr:GetDownloadUrlForLayer"]
        Resource = [aws_ecr_repository.images.arn]
      },
      { Action = ["logs:CreateLogStream", "logs:PutLogEvents"], Resource = ["${aws_cloudwatch_log_group.tasks.arn}:*"] },
      {
        Action   = ["secretsmanager:GetSecretValue"]
        Resource = [aws_secretsmanager_secret.keys.arn, aws_secretsmanager_secret.connections.arn]
      },
    ]
    task = [
      { Action = ["s3:ListBucket"], Resource = [aws_s3_bucket.files.arn] },
      {
        Action   = ["s3:GetObject", "s3:PutObject", "s3:DeleteObject", "s3:AbortMultipartUpload"]
        Resource = ["${aws_s3_bucket.files.arn}/*"]
      },
      { Action = ["autoscaling:SetDesiredCapacity"], Resource = [aws_autoscaling_group.gpu.arn] },
      local.shell,
    ]
    gpu = [{ Action = ["ssm:UpdateInstanceInformation"], Resource = ["*"] }, local.shell]
  }
}

resource "aws_iam_role_policy" "of" {
  for_each = aws_iam_role.of
  role     = each.value.id
  policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [for statement in local.allowed[each.key] : merge(statement, { Effect = "Allow" })]
  })
}
