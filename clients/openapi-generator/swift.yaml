# Settings for openapi-generator 7.26. See docs/generated-clients.md.
generatorName: swift6
additionalProperties:
  projectName: Whist
  responseAs: AsyncAwait
  # An enum value or an event type that was added later decodes to unknownDefaultOpenApi.
  enumUnknownDefaultCase: true
  oneOfUnknownDefaultCase: true
globalProperties:
  apiTests: false
  modelTests: false
