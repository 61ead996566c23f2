# The release step, and then the services and their scaling.

resource "aws_ecs_cluster" "main" {
  name = local.name
  configuration {
    execute_command_configuration {
      logging = "NONE" # A shell can show a key.
    }
  }
}

resource "terraform_data" "release" {
  triggers_replace = aws_ecs_task_definition.of["release"].arn
  depends_on = [
    aws_iam_role_policy.of,
    aws_route_table_association.private,
    aws_vpc_security_group_egress_rule.out,
    aws_vpc_security_group_ingress_rule.inside,
  ]

  provisioner "local-exec" {
    command = "${path.module}/release.sh"
    environment = {
      AWS_REGION = var.region
      CLUSTER    = aws_ecs_cluster.main.name
      TASK       = aws_ecs_task_definition.of["release"].arn
      NETWORK = jsonencode({
        awsvpcConfiguration = { subnets = aws_subnet.private[*].id, securityGroups = [aws_security_group.of["tasks"].id] }
      })
    }
  }
}

resource "aws_ecs_service" "of" {
  for_each               = toset(["web", "worker", "beat"])
  name                   = each.key
  cluster                = aws_ecs_cluster.main.id
  task_definition        = aws_ecs_task_definition.of[each.key].arn
  launch_type            = "FARGATE"
  desired_count          = try(var.tasks[each.key].min, 1)
  enable_execute_command = each.key == "worker"
  wait_for_steady_state  = true
  depends_on             = [terraform_data.release, aws_lb_listener.https]

  # The old beat stops before the new one starts: two would send each task twice.
  deployment_minimum_healthy_percent = each.key == "beat" ? 0 : 100
  deployment_maximum_percent         = each.key == "beat" ? 100 : 200
  availability_zone_rebalancing      = each.key == "beat" ? "DISABLED" : "ENABLED"
  health_check_grace_period_seconds  = each.key == "web" ? 300 : null

  deployment_circuit_breaker {
    enable   = true
    rollback = true
  }

  network_configuration {
    subnets         = aws_subnet.private[*].id
    security_groups = [aws_security_group.of["tasks"].id]
  }

  dynamic "load_balancer" {
    for_each = each.key == "web" ? [aws_lb_target_group.web.arn] : []
    content {
      target_group_arn = load_balancer.value
      container_name   = "proxy"
      container_port   = 8080
    }
  }

  lifecycle {
    ignore_changes = [desired_count]
  }
}

resource "aws_appautoscaling_target" "of" {
  for_each           = toset(["web", "worker"])
  service_namespace  = "ecs"
  scalable_dimension = "ecs:service:DesiredCount"
  resource_id        = "service/${aws_ecs_cluster.main.name}/${aws_ecs_service.of[each.key].name}"
  min_capacity       = var.tasks[each.key].min
  max_capacity       = var.tasks[each.key].max
}

resource "aws_appautoscaling_policy" "of" {
  for_each           = aws_appautoscaling_target.of
  name               = "${local.name}-${each.key}"
  policy_type        = "TargetTrackingScaling"
  service_namespace  = each.value.service_namespace
  scalable_dimension = each.value.scalable_dimension
  resource_id        = each.value.resource_id

  target_tracking_scaling_policy_configuration {
    # A web process's Python can fill only one of its task's two processors.
    target_value       = each.key == "web" ? 35 : 60
    scale_out_cooldown = 60
    scale_in_cooldown  = 600
    predefined_metric_specification {
      predefined_metric_type = "ECSServiceAverageCPUUtilization"
    }
  }
}
