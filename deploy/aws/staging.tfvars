environment     = "staging"
region          = "ap-south-1"
state_bucket    = ""
host            = ""
certificate_arn = ""
privacy_contact = ""
release         = "1"

redundant           = false
deletion_protection = false
tasks               = { web = { min = 1, max = 2 }, worker = { min = 1, max = 1 } }
database_class      = "db.t4g.medium"
redis_class         = "cache.t4g.micro"
backup_days         = 1
