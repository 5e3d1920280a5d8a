/** Where pretrained models come from, and where they are kept. */
export interface Hub {
  url: string;
  token?: string;
  /** Nothing may be downloaded. */
  offline?: boolean;
  /** Holds one folder for each model, under the model's name. Downloads go here. */
  cache: string;
  /** The cache that Hugging Face's own tools fill. It is only read. */
  sharedCache?: string;
}

export interface Download {
  model: string;
  file: string;
  fraction: number;
}

export interface CheckpointSource {
  hub: Hub;
  onDownload?: (download: Download) => void;
}
