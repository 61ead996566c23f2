# The operator fills this one, so that no key is in the state.
resource "aws_secretsmanager_secret" "keys" {
  name = "${local.name}/keys"
}

resource "random_password" "of" {
  for_each = toset(["database", "redis", "metrics"])
  length   = 40
  special  = false
}

locals {
  connections = {
    DATABASE_URL         = "postgres://bandhu:${random_password.of["database"].result}@${aws_db_instance.main.endpoint}/bandhu?sslmode=require"
    REDIS_URL            = "rediss://:${random_password.of["redis"].result}@${aws_elasticache_replication_group.main.primary_endpoint_address}:6379/0?ssl_cert_reqs=required"
    BANDHU_METRICS_TOKEN = random_password.of["metrics"].result
  }

  secrets = merge(
    # By version, so that a new address is a new release.
    {
      for name in keys(local.connections) :
      name => "${aws_secretsmanager_secret.connections.arn}:${name}::${aws_secretsmanager_secret_version.connections.version_id}"
    },
    {
      for name in concat(["BANDHU_SECRET_KEY", "BANDHU_TEXT_KEYS", "BANDHU_VAULT_KEYS"], var.secret_settings) :
      name => "${aws_secretsmanager_secret.keys.arn}:${name}::"
    },
  )
}

resource "aws_secretsmanager_secret" "connections" {
  name = "${local.name}/connections"
}

resource "aws_secretsmanager_secret_version" "connections" {
  secret_id     = aws_secretsmanager_secret.connections.id
  secret_string = jsonencode(local.connections)
}
