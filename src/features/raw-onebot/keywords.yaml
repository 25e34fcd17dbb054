# What people say when they want each tool. Only search reads this, so it costs the model nothing.
call_api: [调用接口, 原始接口, 协议端API, 没封装的功能, 扩展接口, 直接请求, onebot action, raw api, call any onebot api]
decode_protobuf: [解析pb, 解码协议包, 抓包数据, 二进制解析, 看看这段pb, 字段号, protobuf, decode packet]
deserialize_message: [反序列化, 还原消息, 序列化数据, 消息二进制, 解析消息体, 恢复原始消息, deserialize, icqq message]
send_protocol_packet: [发包, 协议包, 发pb, 底层协议, 原始数据包, 自定义命令, oidb, raw packet, protobuf packet]
