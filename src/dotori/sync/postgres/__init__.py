"""What is particular to PostgreSQL: logical replication, and some of its types."""
