# vLLM on no machine or one. Bandhu's node controller decides which, so there is no scaling policy.

locals {
  model = "gemma-4-26b-a4b-it"

  node_toml = <<-TOML
    [[provider]]
    name = "node"
    preset = "vllm"
    url = "http://${aws_route53_record.gpu.name}:8000/v1"
    model = "${local.model}"
    region = "${var.region}"

    [node]
    price_an_hour = ${var.gpu.price_an_hour}
    auto_scaling_group = "${aws_autoscaling_group.gpu.name}"

    [model_size.${local.model}]
    total = 25.2
    active = 3.8
  TOML
}

data "aws_ssm_parameter" "gpu_ami" {
  name = "/aws/service/deeplearning/ami/x86_64/base-oss-nvidia-driver-gpu-amazon-linux-2023/latest/ami-id"
}

resource "aws_iam_instance_profile" "gpu" {
  name = "${local.name}-gpu"
  role = aws_iam_role.of["gpu"].name
}

resource "aws_launch_template" "gpu" {
  name                   = "${local.name}-gpu"
  image_id               = data.aws_ssm_parameter.gpu_ami.insecure_value
  instance_type          = var.gpu.instance_type
  vpc_security_group_ids = [aws_security_group.of["gpu"].id]

  iam_instance_profile {
    arn = aws_iam_instance_profile.gpu.arn
  }

  metadata_options {
    http_tokens                 = "required"
    http_put_response_hop_limit = 1
  }

  block_device_mappings {
    device_name = "/dev/xvda"
    ebs {
      volume_type           = "gp3"
      volume_size           = 200
      throughput            = 500 # The download must end within the 20 minutes allowed for warming.
      iops                  = 3000
      encrypted             = true
      delete_on_termination = true
    }
  }

  user_data = base64encode(<<-SH
    #!/bin/sh
    set -eu
    systemctl start docker
    docker run --detach --name=vllm --restart=always --gpus=all --shm-size=4g --publish=8000:8000 \
      --env=VLLM_NO_USAGE_STATS=1 '${var.gpu.image}' '${var.gpu.weights}' \
      --revision='${var.gpu.revision}' --served-model-name=${local.model} \
      --enable-prefix-caching --language-model-only --max-model-len=8192 --max-num-seqs=32
  SH
  )
}

resource "aws_autoscaling_group" "gpu" {
  name                = "${local.name}-gpu"
  min_size            = 0
  max_size            = 1
  vpc_zone_identifier = aws_subnet.private[*].id
  target_group_arns   = [aws_lb_target_group.gpu.arn]

  launch_template {
    id      = aws_launch_template.gpu.id
    version = aws_launch_template.gpu.latest_version
  }
}

# The balancer gives each new machine the same address.
resource "aws_lb" "gpu" {
  name                             = "${local.name}-gpu"
  load_balancer_type               = "network"
  internal                         = true
  subnets                          = aws_subnet.private[*].id
  security_groups                  = [aws_security_group.of["gpu-balancer"].id]
  enable_cross_zone_load_balancing = true
}

resource "aws_lb_target_group" "gpu" {
  name                 = "${local.name}-gpu"
  vpc_id               = aws_vpc.main.id
  protocol             = "TCP"
  port                 = 8000
  deregistration_delay = 0 # The controller has drained it already.
  health_check {
    protocol          = "HTTP"
    path              = "/health"
    interval          = 10
    healthy_threshold = 2
  }
}

resource "aws_lb_listener" "gpu" {
  load_balancer_arn = aws_lb.gpu.arn
  protocol          = "TCP"
  port              = 8000
  default_action {
    type             = "forward"
    target_group_arn = aws_lb_target_group.gpu.arn
  }
}

# Production allows plain HTTP only to a private name.
resource "aws_route53_zone" "private" {
  name = "bandhu.internal"
  vpc {
    vpc_id = aws_vpc.main.id
  }
}

resource "aws_route53_record" "gpu" {
  zone_id = aws_route53_zone.private.zone_id
  name    = "gpu.${aws_route53_zone.private.name}"
  type    = "A"
  alias {
    name                   = aws_lb.gpu.dns_name
    zone_id                = aws_lb.gpu.zone_id
    evaluate_target_health = false
  }
}
