# Settings for openapi-generator 7.26. See docs/generated-clients.md.
generatorName: dart
# The stock enum decodes an unknown value to null, and the model then throws.
templateDir: clients/openapi-generator/dart
additionalProperties:
  pubName: whist_api
  pubLibrary: whist_api
  enumUnknownDefaultCase: true
  # A PATCH sends only the fields that you set.
  useOptional: true
  patchOnly: true
globalProperties:
  apiTests: false
  modelTests: false
