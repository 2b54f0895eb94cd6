"""Speed and memory of the ready pipelines, through every interface. docs/performance.md has the method."""
