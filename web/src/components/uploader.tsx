import { Button, FileButton, Group } from '@mantine/core'
import { Upload } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTask } from '../api/hooks.ts'
import { Note, Problem, Success } from './layout.tsx'

const LARGEST_MB = 10

function toBase64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    if (file.size > LARGEST_MB * 2 ** 20) return reject(new Error(`超过了 ${LARGEST_MB} MB，请直接把它放进文件夹`))
    const reader = new FileReader()
    reader.onload = () => resolve(String(reader.result).split(',')[1] ?? '')
    reader.onerror = () => reject(new Error('读不了这个文件'))
    reader.readAsDataURL(file)
  })
}

interface UploaderProps {
  hint: string
  accept?: string
  send(file: { name: string; base64: string }): Promise<unknown>
  /** More buttons. */
  children?: ReactNode
}

/** Sends every chosen file, whatever becomes of the others, and says how each fared. */
export function Uploader({ hint, accept, send, children }: UploaderProps) {
  const upload = useTask(async (files: File[]) => {
    const outcomes = { saved: [] as string[], refused: [] as string[] }
    for (const file of files) {
      try {
        await send({ name: file.name, base64: await toBase64(file) })
        outcomes.saved.push(file.name)
      } catch (error) {
        outcomes.refused.push(`${file.name} 没有上传：${(error as Error).message}`)
      }
    }
    return outcomes
  })
  const { saved = [], refused = [] } = upload.data ?? {}
  return (
    <>
      <Group justify="space-between" gap="xs">
        <Note flex="1 1 12rem">{hint}</Note>
        <Group gap="xs">
          {children}
          {/* A new input each time, so that the same file can be chosen twice. */}
          <FileButton key={upload.submittedAt} multiple accept={accept} onChange={upload.mutate}>
            {(props) => (
              <Button {...props} variant="default" leftSection={<Upload size={16} />} loading={upload.isPending}>
                上传
              </Button>
            )}
          </FileButton>
        </Group>
      </Group>
      <Problem>{refused.join('\n')}</Problem>
      <Success>{saved.length > 0 && `已上传 ${saved.join('、')}`}</Success>
    </>
  )
}
