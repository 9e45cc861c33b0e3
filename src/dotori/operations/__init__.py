"""Copy a collection out of its folder, and bring it back."""

from dotori.operations.backup import BackupReport, BackupRequest, backup, backups_in
from dotori.operations.export import ExportReport, ExportRequest, export, json_lines
from dotori.operations.restore import RestoreReport, RestoreRequest, finish_restore, restore

__all__ = [
    "BackupReport",
    "BackupRequest",
    "ExportReport",
    "ExportRequest",
    "RestoreReport",
    "RestoreRequest",
    "backup",
    "backups_in",
    "export",
    "finish_restore",
    "json_lines",
    "restore",
]
