# What people say when they want each tool. Only search reads this, so it costs the model nothing.
execute_command:
  [
    执行命令,
    跑个命令,
    命令行,
    终端,
    运行脚本,
    在服务器上执行,
    执行 shell 命令,
    重启服务,
    shell,
    bash,
    cmd,
    powershell,
    run command,
    git,
    npm,
    docker,
    ping,
    run in the terminal,
  ]
get_process_info:
  [
    进程信息,
    机器人占多少内存,
    进程号,
    资源占用,
    进程跑了多久,
    Node 版本,
    机器人运行了多久,
    pid,
    process memory,
    bot uptime,
  ]
get_system_info:
  [
    服务器状态,
    机器配置,
    内存还剩多少,
    磁盘空间,
    硬盘满了吗,
    CPU 负载,
    什么系统,
    开机多久,
    服务器负载,
    内存占用,
    系统信息,
    system info,
    disk space,
    server status,
    cpu and memory usage,
    free memory,
  ]
read_env: [环境变量, 系统变量, 变量设了没, 查看 PATH, 代理变量, 变量的值, env, printenv, environment variables]
