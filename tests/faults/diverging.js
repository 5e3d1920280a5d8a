// Preloaded into a worker, this makes every training take steps so large that its loss overflows.
import * as tf from "@tensorflow/tfjs-core";

tf.train.adam = () => tf.train.sgd(1e38);
