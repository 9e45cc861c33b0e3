"""What is particular to PostgreSQL: logical replication, and times that Python lacks."""
