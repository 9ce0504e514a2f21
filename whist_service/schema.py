"""The GraphQL root."""

import games.graph  # noqa: F401
from games.live.transports.subscriptions import subscription_type
from whist_service.kernel.api.graphql_executor import Executor
from whist_service.kernel.api.graphql_fields import mutation_type, query_type
from whist_service.kernel.api.graphql_guard import Guard, GuardedSchema
from whist_service.kernel.api.graphql_types import implementations

schema = GuardedSchema(
    query=query_type(),
    mutation=mutation_type(),
    subscription=subscription_type(),
    types=implementations,
    extensions=[Guard],
    execution_context_class=Executor,
)
