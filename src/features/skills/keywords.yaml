# What people say when they want each tool. Only search reads this, so it costs the model nothing.
get_skill_info:
  [技能详情, 技能说明, 这个技能是干什么的, 技能怎么用, 技能介绍, 技能正文, skill details, skill instructions]
list_skill_files:
  [技能里有哪些文件, 技能附件, 技能目录, 技能的参考资料, 技能资源, 技能包内容, skill files, skill assets]
list_skills:
  [有哪些技能, 技能列表, 你会什么技能, 装了什么技能, 全部技能, 技能包, 已加载的技能, list skills, installed skills]
load_skill: [启用技能, 使用技能, 激活技能, 打开技能, 按技能来做, 常驻技能, load skill, activate skill]
read_skill_file:
  [读技能文件, 技能的参考文档, 打开技能附件, 技能模板, 看技能脚本, 技能里的文件内容, read skill file, skill reference]
reload_skills: [重载技能, 刷新技能, 重新扫描技能, 技能没生效, 更新技能, 检查技能文件, reload skills, rescan skills]
search_skills: [找技能, 搜技能, 有没有相关技能, 哪个技能, 合适的技能, 技能检索, search skills, find a skill]
unload_skill: [停用技能, 关掉技能, 取消技能, 别再用这个技能, 退出技能, 取消常驻, unload skill, deactivate skill]
