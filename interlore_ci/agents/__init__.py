"""Inside a coding agent: its hook, and the MCP server."""
