export const MEGABYTE = 1024 * 1024

export function describeSize(bytes: number): string {
  if (bytes < 1024) return `${bytes} 字节`
  const unit = Math.min(3, Math.floor(Math.log2(bytes) / 10))
  return `${+(bytes / 1024 ** unit).toFixed(1)} ${['', 'KB', 'MB', 'GB'][unit]}`
}
