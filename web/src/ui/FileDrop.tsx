import type { ReactNode } from "react";

interface FileDropProps {
  /** The file that has been chosen. */
  file?: File;
  onChoose: (file: File) => void;
  /** A hint. */
  children: ReactNode;
}

export function FileDrop({ file, onChoose, children }: FileDropProps): ReactNode {
  function choose(input: HTMLInputElement): void {
    const chosen = input.files?.[0];
    // The browser reports no change when the input already holds that file, even if it has been edited since.
    input.value = "";
    if (chosen) onChoose(chosen);
  }
  return (
    <label className="drop">
      <input type="file" onChange={({ target }) => choose(target)} />
      <strong>{file?.name ?? "Drop a file here, or choose one"}</strong>
      <span className="muted">{children}</span>
    </label>
  );
}
