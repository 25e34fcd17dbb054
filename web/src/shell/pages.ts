import {
  Bell,
  BookOpen,
  Boxes,
  Brain,
  Cable,
  Code,
  Cpu,
  Drama,
  Footprints,
  Gauge,
  Globe,
  KeyRound,
  LayoutDashboard,
  ListChecks,
  type LucideIcon,
  MessagesSquare,
  Network,
  Plug,
  ScrollText,
  Settings,
  ShieldCheck,
  Users,
  WandSparkles,
  Workflow,
} from 'lucide-react'
import { type ComponentType, lazy } from 'react'

const page = (path: string, label: string, icon: LucideIcon, load: () => Promise<{ default: ComponentType }>) => ({
  path,
  label,
  icon,
  component: lazy(load),
})

/** The pages whose data the playground has a copy of. */
export const ACCOUNT_DATA = ['/memories', '/graph', '/reminders', '/tasks', '/rules']

/** The menu, by section. Each page loads when it is first opened. */
export const MENU = {
  开始: [
    page('/setup', '配置向导', WandSparkles, () => import('../pages/setup/page.tsx')),
    page('/playground', '演练场', MessagesSquare, () => import('../pages/playground/page.tsx')),
    page('/overview', '概览', LayoutDashboard, () => import('../pages/overview/page.tsx')),
    page('/turns', '对话记录', Footprints, () => import('../pages/turns/page.tsx')),
  ],
  能力: [
    page('/tools', '工具', Boxes, () => import('../pages/tools/page.tsx')),
    page('/permissions', '权限', ShieldCheck, () => import('../pages/permissions/page.tsx')),
    page('/rules', '群规则', Workflow, () => import('../pages/rules/page.tsx')),
    page('/custom-tools', '自定义工具', Code, () => import('../pages/extensions/custom-tools.tsx')),
    page('/services', 'MCP 服务', Plug, () => import('../pages/extensions/services.tsx')),
    page('/endpoint', 'MCP 接入', KeyRound, () => import('../pages/extensions/endpoint.tsx')),
  ],
  设置: [
    page('/connections', 'QQ 连接', Cable, () => import('../pages/settings/connections.tsx')),
    page('/models', '模型', Cpu, () => import('../pages/settings/models.tsx')),
    page('/eval', '模型评测', Gauge, () => import('../pages/eval/page.tsx')),
    page('/web', '网页', Globe, () => import('../pages/settings/web.tsx')),
    page('/groups', '群', Users, () => import('../pages/settings/groups.tsx')),
    page('/personas', '角色', Drama, () => import('../pages/personas/page.tsx')),
    page('/library', '资料和技能', BookOpen, () => import('../pages/personas/library.tsx')),
    page('/settings', '其他设置', Settings, () => import('../pages/settings/others.tsx')),
  ],
  数据: [
    page('/memories', '记忆', Brain, () => import('../pages/records/memories.tsx')),
    page('/graph', '知识图谱', Network, () => import('../pages/records/graph.tsx')),
    page('/reminders', '提醒', Bell, () => import('../pages/records/reminders.tsx')),
    page('/tasks', '后台任务', ListChecks, () => import('../pages/records/tasks.tsx')),
    page('/audit', '调用记录', ScrollText, () => import('../pages/records/audit.tsx')),
  ],
}
