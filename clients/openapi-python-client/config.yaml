# Settings for openapi-python-client 0.29. See docs/generated-clients.md.
project_name_override: whist-api
package_name_override: whist_api
