# What people say when they want each tool. Only search reads this, so it costs the model nothing.
kg_delete_entity: [删实体, 从图谱去掉, 移除节点, remove entity, delete node]
kg_delete_relation: [解除关系, 他俩没关系了, 删关系, 断开, unlink entities, remove relationship, delete edge]
kg_entity_history: [修改记录, 以前是什么, 版本, 谁改的, entity versions, change log, revisions]
kg_entity_relations:
  [
    跟谁有关系,
    什么关系,
    认识谁,
    关联,
    人际关系,
    查询实体关系,
    他俩什么关系,
    related entities,
    connections,
    neighbours,
    how are they related,
  ]
kg_get_knowledge:
  [知识图谱, 图谱里有什么, 背景知识, 人物关系, 你都知道些什么, 图谱里关于我的, knowledge graph context, known facts]
kg_list_entities: [实体列表, 图谱节点, 记录了哪些人物, 有哪些地点, list entities, graph nodes]
kg_query_subgraph: [子图, 关系网, 朋友的朋友, 几层关系, 顺藤摸瓜, subgraph, multi-hop, explore network]
kg_rollback: [回滚, 恢复实体, 误删了, 改回去, restore entity, revert graph change]
kg_save_entity:
  [存进图谱, 新建实体, 记录人物, 登记, 建档, 保存实体, 添加到知识图谱, add entity, create node, store in graph]
kg_save_relation:
  [
    建立关系,
    是谁的朋友,
    他俩是,
    连起来,
    记下关系,
    添加关系,
    记住他是她的同事,
    记录两人的关系,
    她是他的妹妹,
    link entities,
    add relationship,
    edge,
    record that two people are related,
  ]
kg_search_entities:
  [搜实体, 图谱里有没有, 找节点, 查人物, 在图谱里搜索, search entities, find node by name, search the knowledge graph]
kg_stats: [图谱多大, 多少实体, 图谱统计, 图谱有多少节点, graph statistics, entity count, how big is the graph]
kg_update_entity: [纠正实体, 改属性, 图谱记错了, 实体改名, edit entity, change node properties]
