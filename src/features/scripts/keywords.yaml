# What people say when they want each tool. Only search reads this, so it costs the model nothing.
run_script:
  [
    脚本,
    批量,
    循环,
    所有群,
    每个群,
    逐个,
    筛选,
    汇总,
    多步操作,
    组合多个工具,
    script,
    bulk,
    loop,
    for each,
    run javascript,
    chain tools,
  ]
