"""The `claimdesk` command."""
