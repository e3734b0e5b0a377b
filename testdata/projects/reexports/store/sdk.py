from google.adk.runners import Runner as AgentRunner
