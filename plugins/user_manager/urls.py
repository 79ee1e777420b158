from django.urls import path

from stockmaniac.plugins.user_manager import accounts, backups, defaults, grants, log

user_manager = [
    path("", accounts.list_accounts, name="index"),
    path("new/", accounts.add_account, name="new"),
    path("<int:pk>/", accounts.manage_account, name="account"),
    path("<int:pk>/delete/", accounts.delete_account, name="delete"),
    path("grants/", grants.edit_grants, name="grants"),
    path("defaults/", defaults.edit_defaults, name="defaults"),
    path("backups/", backups.show_backups, name="backups"),
    path("log/", log.show_log, name="log"),
]
