"""Server-Sent Events, long-poll and GraphQL over WebSocket: the parts that run on the event loop."""
