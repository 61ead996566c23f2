# Who may open a connection to whom.

locals {
  paths = [
    { from = "balancer", to = "tasks", port = 8080 },
    { from = "tasks", to = "stores", port = 5432 },
    { from = "tasks", to = "stores", port = 6379 },
    { from = "tasks", to = "gpu-balancer", port = 8000 },
    { from = "gpu-balancer", to = "gpu", port = 8000 },
  ]
}

resource "aws_security_group" "of" {
  for_each = toset(flatten([for path in local.paths : [path.from, path.to]]))
  name     = "${local.name}-${each.key}"
  vpc_id   = aws_vpc.main.id
}

resource "aws_vpc_security_group_ingress_rule" "inside" {
  for_each                     = { for path in local.paths : "${path.to}:${path.port}" => path }
  security_group_id            = aws_security_group.of[each.value.to].id
  referenced_security_group_id = aws_security_group.of[each.value.from].id
  ip_protocol                  = "tcp"
  from_port                    = each.value.port
  to_port                      = each.value.port
}

resource "aws_vpc_security_group_ingress_rule" "public" {
  for_each          = toset(["80", "443"])
  security_group_id = aws_security_group.of["balancer"].id
  cidr_ipv4         = "0.0.0.0/0"
  ip_protocol       = "tcp"
  from_port         = each.key
  to_port           = each.key
}

resource "aws_vpc_security_group_egress_rule" "out" {
  for_each          = toset(["balancer", "tasks", "gpu-balancer", "gpu"])
  security_group_id = aws_security_group.of[each.key].id
  cidr_ipv4         = endswith(each.key, "balancer") ? aws_vpc.main.cidr_block : "0.0.0.0/0"
  ip_protocol       = "-1"
}
