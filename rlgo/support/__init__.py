"""What knows no Go."""
