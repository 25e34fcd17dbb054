# What people say when they want each tool. Only search reads this, so it costs the model nothing.
ai_mindmap:
  [思维导图, 脑图, 导图, 知识框架, 结构图, 树状图, 梳理脉络, 大纲图, mind map, mindmap, xmind, outline diagram]
