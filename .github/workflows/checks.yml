name: Checks

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    env:
      BANDHU_CHROMIUM: /usr/bin/google-chrome # The runner has it.
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      - name: Keep the models and servers between runs
        uses: actions/cache@v4
        with:
          path: ~/.cache/bandhu
          key: bandhu-${{ hashFiles('constraints.txt', 'bandhu/stack/programs.py', 'content/**') }}
          restore-keys: bandhu-
      - name: Install a Hindi font
        run: sudo apt-get update -qq && sudo apt-get install -y -qq fonts-noto-core
      - run: scripts/test

  image:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    defaults:
      run:
        working-directory: deploy
    steps:
      - uses: actions/checkout@v5
      - run: python3 make_secrets.py
      - run: printf '%s\n' BANDHU_HOSTS=localhost BANDHU_PRIVACY_CONTACT=nobody >>.env
      - run: docker compose build
      - name: Start it, and take a backup
        run: |
          docker compose up --detach
          curl --fail --insecure --retry 20 --retry-delay 5 --retry-all-errors https://localhost/readyz
          docker compose exec -T worker bandhu check --deploy --fail-level=WARNING
          docker compose exec -T worker bandhu backup
      - if: failure()
        run: docker compose logs

  aws:
    runs-on: ubuntu-24.04
    defaults:
      run:
        working-directory: deploy/aws
    steps:
      - uses: actions/checkout@v5
      - uses: opentofu/setup-opentofu@v1
      - run: tofu fmt -check
      - run: tofu init -backend=false && tofu validate
