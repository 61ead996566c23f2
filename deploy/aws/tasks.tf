# What runs in each kind of task.

resource "aws_ecr_repository" "images" {
  name                 = local.name
  image_tag_mutability = "IMMUTABLE"
}

resource "aws_cloudwatch_log_group" "tasks" {
  name              = local.name
  retention_in_days = 14
}

locals {
  celery = "celery --quiet --app=bandhu.celery"
  kinds = {
    release = { cpu = 2048, memory = 4096, command = "exec bandhu prepare" }
    web     = { cpu = 2048, memory = 4096, command = "bandhu speech & exec bandhu web" }
    beat    = { cpu = 256, memory = 1024, command = "exec ${local.celery} beat" }
    worker = {
      cpu     = 1024
      memory  = 4096
      command = "exec ${local.celery} worker --pool=threads --concurrency=4 --without-mingle --without-gossip --without-heartbeat"
    }
  }

  # Fargate mounts no files, so the two that Bandhu reads come as variables.
  write_files = "printenv PROVIDERS_TOML >providers.toml; printenv FIREBASE_JSON >firebase.json"

  settings = merge(var.settings, {
    AWS_DEFAULT_REGION     = var.region
    BANDHU_ENV             = "production"
    BANDHU_HOSTS           = var.host
    BANDHU_TRUSTED_PROXIES = join(",", concat(["127.0.0.1"], aws_subnet.public[*].cidr_block))
    BANDHU_PRIVACY_CONTACT = var.privacy_contact
    BANDHU_S3_BUCKET       = aws_s3_bucket.files.id
    BANDHU_BACKUP_DAYS     = tostring(var.backup_days)
    BANDHU_PROVIDERS       = "providers.toml"
    PROVIDERS_TOML         = "${local.node_toml}\n${var.providers_toml}"
    }, contains(var.secret_settings, "FIREBASE_JSON") ? { BANDHU_FIREBASE_CREDENTIALS = "firebase.json" } : {},
  )

  container = {
    essential       = true
    stopTimeout     = 30
    linuxParameters = { initProcessEnabled = true }
    logConfiguration = {
      logDriver = "awslogs"
      options = {
        awslogs-group         = aws_cloudwatch_log_group.tasks.name
        awslogs-region        = var.region
        awslogs-stream-prefix = "task"
      }
    }
  }

  proxy = merge(local.container, {
    name         = "proxy"
    image        = "${aws_ecr_repository.images.repository_url}:${var.proxy_tag}"
    command      = ["sh", "-c", "printenv CADDYFILE >/tmp/Caddyfile; exec caddy run --config /tmp/Caddyfile"]
    portMappings = [{ containerPort = 8080 }]
    environment = [
      { name = "CADDYFILE", value = file("${path.module}/../Caddyfile") },
      { name = "SITE", value = ":8080" },
      { name = "WEB_HOST", value = "127.0.0.1" },
      { name = "BALANCER_NETWORKS", value = join(" ", aws_subnet.public[*].cidr_block) },
    ]
  })
}

resource "aws_ecs_task_definition" "of" {
  for_each                 = local.kinds
  family                   = "${local.name}-${each.key}"
  requires_compatibilities = ["FARGATE"]
  network_mode             = "awsvpc"
  cpu                      = each.value.cpu
  memory                   = each.value.memory
  execution_role_arn       = aws_iam_role.of["starter"].arn
  task_role_arn            = aws_iam_role.of["task"].arn
  skip_destroy             = true # If a release fails, the services go on with the last one.

  container_definitions = jsonencode(concat(
    [merge(local.container, {
      name        = each.key
      image       = "${aws_ecr_repository.images.repository_url}:${var.release}"
      command     = ["sh", "-c", "${local.write_files}; ${each.value.command}"]
      environment = [for name, value in local.settings : { name = name, value = value }]
      secrets     = [for name, arn in local.secrets : { name = name, valueFrom = arn }]
      # Containers stop in the reverse order, so the proxy outlasts the draining.
      dependsOn = each.key == "web" ? [{ containerName = "proxy", condition = "START" }] : []
    })],
    each.key == "web" ? [local.proxy] : [],
  ))
}
