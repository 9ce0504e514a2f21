#!/usr/bin/env python3
import os

from whist_service.cli import main

if __name__ == "__main__":
    main(os.environ.get("DJANGO_SETTINGS_MODULE"))
