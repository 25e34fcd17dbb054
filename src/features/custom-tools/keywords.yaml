# What people say when they want each tool. Only search reads this, so it costs the model nothing.
create_custom_tool: [写个工具, 新建工具, 加个功能, 自己写插件, 造工具, 自定义工具, create tool, write a new tool]
delete_custom_tool: [删工具, 删掉那个工具, 移除工具, 不要这个功能了, 卸载工具, 自定义工具, delete tool, remove tool]
invoke_custom_tool:
  [
    运行自定义工具,
    跑一下我写的工具,
    试试新工具,
    执行脚本工具,
    测试工具,
    调用插件,
    run custom tool,
    invoke plugin,
    test a custom tool,
  ]
update_custom_tool: [改工具, 更新工具, 修一下那个工具, 重写工具, 改工具代码, 自定义工具, update tool, edit tool code]
