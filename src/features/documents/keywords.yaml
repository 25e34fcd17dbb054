# What people say when they want each tool. Only search reads this, so it costs the model nothing.
knowledge:
  [
    查资料,
    知识库,
    文档里怎么说,
    群规,
    角色设定,
    手册,
    说明书,
    攻略,
    常见问题,
    世界观,
    翻一下文档,
    FAQ,
    knowledge base,
    search documents,
    look up the manual,
  ]
read_document:
  [
    读文件,
    这个文件写了什么,
    看看这份文档,
    总结文档,
    读表格,
    表格求和,
    Word,
    Excel,
    PDF,
    PPT,
    CSV,
    docx,
    xlsx,
    扫描件,
    read a document,
    spreadsheet,
  ]
