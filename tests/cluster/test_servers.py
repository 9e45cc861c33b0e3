import psycopg


def test_a_fresh_database_is_empty_and_can_be_replicated(postgres_url):
    with psycopg.connect(postgres_url) as connection:
        assert connection.execute("SHOW wal_level").fetchone() == ("logical",)
        assert connection.execute("SELECT * FROM pg_stat_user_tables").fetchall() == []


def test_a_crashed_server_comes_back_with_its_rows(own_postgres):
    with psycopg.connect(own_postgres.url) as connection:
        connection.execute("CREATE TABLE kept AS SELECT 7")
    own_postgres.crash()
    own_postgres.start()
    with psycopg.connect(own_postgres.url) as connection:
        assert connection.execute("SELECT * FROM kept").fetchall() == [(7,)]
