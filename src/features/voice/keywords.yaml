# What people say when they want each tool. Only search reads this, so it costs the model nothing.
convert_voice: [音频转码, silk转mp3, mp3转silk, 转成wav, 换个音频格式, amr转换, 语音格式转换, convert audio, transcode]
get_ai_record:
  [AI语音链接, 合成语音地址, 生成声聊音频, AI配音文件, 声聊下载, 文字变音频链接, ai voice url, synthesize link]
get_ai_voice_characters:
  [
    AI声聊角色,
    有哪些声音,
    声线,
    语音角色,
    AI语音列表,
    声聊音色,
    声聊能用哪些音色,
    ai voices,
    voice characters,
    list ai voice characters,
  ]
get_ai_voice_status:
  [声聊状态, AI声聊开了吗, 语音模式状态, 当前声聊角色, 声聊开没开, 查AI语音设置, voice chat status, is ai voice on]
get_record: [语音文件, 下载语音, 转成mp3, 保存语音, 导出语音, 把这条语音发我文件, voice file, download voice]
get_tts_speakers: [音色列表, 有哪些音色, 发音人, 能用什么声音, 配音员, 朗读的声音, tts voices, list speakers]
get_voice_info: [语音多长, 语音几秒, 语音时长, 语音信息, 语音多大, 语音是什么格式, voice duration, audio info]
list_voice_formats:
  [支持哪些音频格式, 语音格式, 能转mp3吗, 音频格式列表, 有没有ffmpeg, 能发什么音频, audio formats, supported codecs]
parse_voice: [解析语音, 提取语音, 语音链接, 语音地址, 刚才那条语音, 语音的ID, voice url, extract audio]
send_ai_voice:
  [
    AI声聊,
    AI语音,
    用小新的声音说,
    猴哥的声音,
    换个声音念,
    角色配音,
    群里发AI语音,
    用某个音色说一句,
    发送AI语音,
    ai voice,
    character voice,
    speak in a character's voice,
  ]
send_private_ai_record:
  [私聊AI语音, 私发声聊, 给他发AI语音, 私信语音配音, 单独发语音给, 好友AI声聊, private ai voice, dm voice]
send_tts:
  [
    文字转语音,
    念出来,
    读给我听,
    用语音说,
    说句话听听,
    语音合成,
    朗读,
    发语音说,
    发条语音说晚安,
    用语音念,
    说给我听,
    语音播报,
    用语音祝福,
    tts,
    text to speech,
    read aloud,
    speak this text,
    say it in voice,
    read this text out,
    answer in voice,
  ]
send_voice:
  [
    发语音,
    发音频,
    语音条,
    把mp3发成语音,
    语音回复,
    放一段录音,
    转发语音,
    发送语音消息,
    send voice,
    voice message,
    audio clip,
    send an audio file as voice,
  ]
set_ai_voice_chat:
  [开启AI声聊, 关闭AI声聊, 声聊开关, 语音模式, 以后都用语音回, 默认声聊角色, voice chat mode, enable ai voice]
transcribe:
  [
    语音转文字,
    他说了什么,
    听一下这条语音,
    语音识别,
    听写,
    转文字,
    不方便听,
    语音里说啥,
    这条语音说的什么,
    语音翻译成文字,
    语音转写,
    听一下他说了啥,
    speech to text,
    asr,
    what did the voice say,
    transcribe audio,
    voice message to text,
  ]
