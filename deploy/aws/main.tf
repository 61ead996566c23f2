# One copy of Bandhu on AWS. docs/deployment.md says how to apply it.

terraform {
  required_version = ">= 1.10"
  required_providers {
    aws    = { source = "hashicorp/aws", version = "~> 6.0" }
    random = { source = "hashicorp/random", version = "~> 3.0" }
  }

  # The state holds the stores' passwords, but none of Bandhu's keys.
  backend "s3" {
    bucket       = var.state_bucket
    key          = "bandhu/${var.environment}.tfstate"
    region       = var.region
    encrypt      = true
    use_lockfile = true
  }
}

provider "aws" {
  region = var.region
  default_tags {
    tags = { Deployment = local.name }
  }
}

locals {
  name = "bandhu-${var.environment}"
}

output "balancer" {
  description = "Point the host's DNS record here."
  value       = aws_lb.public.dns_name
}

output "images" {
  value = aws_ecr_repository.images.repository_url
}
