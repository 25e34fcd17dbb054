# What people say when they want each tool. Only search reads this, so it costs the model nothing.
delegate:
  [
    后台任务,
    委托任务,
    分析表格,
    汇总csv,
    处理excel,
    整理成文件,
    做份报告,
    写个脚本跑一下,
    运行python代码,
    转换文件格式,
    数据分析画图表,
    慢慢做完告诉我,
    background task,
    sandbox,
    analyze file,
    run code,
  ]
send_file:
  [发送任务结果, 交付文件, 把做好的文件发出来, 任务生成的文件, 成品发群里, 再发一次结果, send deliverable, task output]
task:
  [
    任务进度,
    做得怎么样了,
    做完了吗,
    后台任务列表,
    取消后台任务,
    别做了,
    接着做,
    补充要求,
    回答任务的问题,
    任务日志,
    task status,
    cancel task,
    resume task,
  ]
