# What people say when they want each tool. Only search reads this, so it costs the model nothing.
call_read_tool: [调用只读工具, invoke read-only tool]
call_tool: [调用工具, invoke tool]
echo: [回显, 原样返回, 测试工具调用, 连通测试, 复述, 调试, ping, test call]
get_environment: [运行环境, 你跑在哪, 什么版本, 什么平台, 运行了多久, 我是什么权限, 用的什么框架, environment, runtime]
get_tool_info:
  [
    工具怎么用,
    工具参数,
    工具详情,
    用法,
    需要什么权限,
    工具说明,
    工具有哪些参数,
    tool schema,
    usage,
    tool parameters,
    how to use a tool,
  ]
list_available_tools:
  [
    你会什么,
    能做什么,
    功能列表,
    所有工具,
    有哪些工具,
    工具分类,
    菜单,
    帮助,
    你有哪些功能,
    你能干啥,
    你都会些啥,
    list tools,
    help,
    what are you able to do,
    what can you help with,
    available tools,
  ]
read_result: [继续读, 截断, 剩下的结果, 下一页, truncated result, read the rest, next page]
tool_search: [查找工具, 有什么功能, 有没有工具可以, 搜索工具, find tool, capabilities, discover tools]
