from django.db import models


class SecretKey(models.Model):
    """The one key that signs logins. It is here so that every host and every backup has it."""

    text = models.CharField(max_length=100)
