# Settings for openapi-generator 7.26. See docs/generated-clients.md.
generatorName: kotlin
additionalProperties:
  packageName: whist
  artifactId: whist-api
  # The generator's default, Moshi, gets no code that reads a union.
  serializationLibrary: jackson
  # An enum value that was added later decodes to unknown_default_open_api, and an event to UnknownEventView.
  enumUnknownDefaultCase: true
  typeInfoDefaultImpls:
    EventView: UnknownEventView
openapiNormalizer:
  # Makes each member of a union implement the union's interface.
  REPLACE_ONE_OF_BY_DISCRIMINATOR_MAPPING: true
# Jackson leaves a null out of a request. For these fields null has a meaning, so send it.
injectModelVendorExtensions:
  AwardTournamentMatchRequest.winner.x-field-extra-annotation: "@get:com.fasterxml.jackson.annotation.JsonInclude"
  ChangeEmailRequest.email.x-field-extra-annotation: "@get:com.fasterxml.jackson.annotation.JsonInclude"
  CreateApiKeyRequest.expires_in_days.x-field-extra-annotation: "@get:com.fasterxml.jackson.annotation.JsonInclude"
  CreateAppTableRequest.turn_seconds.x-field-extra-annotation: "@get:com.fasterxml.jackson.annotation.JsonInclude"
  CreateTableRequest.turn_seconds.x-field-extra-annotation: "@get:com.fasterxml.jackson.annotation.JsonInclude"
globalProperties:
  apiTests: false
  modelTests: false
