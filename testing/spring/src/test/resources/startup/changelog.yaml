databaseChangeLog:
  - changeSet:
      id: entries
      author: bank
      changes:
        - sqlFile:
            path: startup/V1__entries.sql
