package tadpole.comparison;

import java.io.File;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.WorkspaceMode;
import org.deeplearning4j.nn.conf.inputs.InputType;
import org.deeplearning4j.nn.conf.layers.BatchNormalization;
import org.deeplearning4j.nn.conf.layers.ConvolutionLayer;
import org.deeplearning4j.nn.conf.layers.DenseLayer;
import org.deeplearning4j.nn.conf.layers.LSTM;
import org.deeplearning4j.nn.conf.layers.Layer;
import org.deeplearning4j.nn.conf.layers.OutputLayer;
import org.deeplearning4j.nn.conf.layers.RnnOutputLayer;
import org.deeplearning4j.nn.conf.layers.SubsamplingLayer;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.deeplearning4j.nn.weights.WeightInit;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.dataset.DataSet;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.NDArrayIndex;
import org.nd4j.linalg.learning.config.Adam;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;

/** Four DL4J classifiers, trained by Adam with workspaces on. They know nothing of tadpole. */
public enum Network {
  /** 64-128-128-10 with batch normalisation and dropout, on the digits in batches of 64. */
  DIGITS,
  /** 784-1024-1024-10, in batches of 256. */
  WIDE,
  /** An LSTM of 128 units over 32 steps of 64 features, in batches of 32. */
  RECURRENT,
  /** LeNet on 28 x 28 images, in batches of 64. */
  CONVOLUTIONAL;

  private static final int CLASSES = 10;

  /** {@return the network, always with the same first weights} */
  public MultiLayerNetwork create(DataType type) {
    return switch (this) {
      case DIGITS ->
          stack(
              type,
              InputType.feedForward(64),
              dense(128).build(),
              new BatchNormalization(),
              dense(128).dropOut(0.8).build(),
              new BatchNormalization(),
              output());
      case WIDE ->
          stack(
              type, InputType.feedForward(784), dense(1024).build(), dense(1024).build(), output());
      case RECURRENT ->
          stack(
              type,
              InputType.recurrent(64),
              new LSTM.Builder().nOut(128).activation(Activation.TANH).build(),
              new RnnOutputLayer.Builder(LossFunction.MCXENT)
                  .nOut(CLASSES)
                  .activation(Activation.SOFTMAX)
                  .build());
      case CONVOLUTIONAL ->
          stack(
              type,
              InputType.convolutional(28, 28, 1),
              convolution(20),
              pooling(),
              convolution(50),
              pooling(),
              dense(500).build(),
              output());
    };
  }

  /** {@return its batches} All but the digits are seeded noise. */
  public List<DataSet> batches(DataType type) {
    Nd4j.getRandom().setSeed(2);
    return switch (this) {
      case DIGITS -> digits(type);
      case WIDE -> List.of(new DataSet(Nd4j.rand(type, 256, 784), noiseLabels(type, 256)));
      case RECURRENT ->
          List.of(
              new DataSet(
                  Nd4j.rand(type, 32, 64, 32),
                  noiseLabels(type, 32 * 32).reshape(32, 32, CLASSES).permute(0, 2, 1).dup()));
      case CONVOLUTIONAL ->
          List.of(new DataSet(Nd4j.rand(type, 64, 1, 28, 28), noiseLabels(type, 64)));
    };
  }

  private static MultiLayerNetwork stack(DataType type, InputType input, Layer... layers) {
    MultiLayerNetwork network =
        new MultiLayerNetwork(
            new NeuralNetConfiguration.Builder()
                .seed(1)
                .dataType(type)
                .updater(new Adam(1e-3))
                .weightInit(WeightInit.XAVIER)
                .trainingWorkspaceMode(WorkspaceMode.ENABLED)
                .inferenceWorkspaceMode(WorkspaceMode.ENABLED)
                .list(layers)
                .setInputType(input)
                .build());
    network.init();
    return network;
  }

  private static DenseLayer.Builder dense(int units) {
    return new DenseLayer.Builder().nOut(units).activation(Activation.RELU);
  }

  private static Layer convolution(int channels) {
    return new ConvolutionLayer.Builder(5, 5).nOut(channels).activation(Activation.RELU).build();
  }

  private static Layer pooling() {
    return new SubsamplingLayer.Builder(2, 2).stride(2, 2).build();
  }

  private static Layer output() {
    return new OutputLayer.Builder(LossFunction.MCXENT)
        .nOut(CLASSES)
        .activation(Activation.SOFTMAX)
        .build();
  }

  private static List<DataSet> digits(DataType type) {
    INDArray pixels = Nd4j.createFromNpyFile(new File("data/digits.npy")).castTo(type).divi(16);
    INDArray labels =
        oneHot(type, Nd4j.createFromNpyFile(new File("data/digit-labels.npy")).toIntVector());
    return IntStream.range(0, pixels.rows() / 64)
        .mapToObj(batch -> new DataSet(rows(pixels, batch), rows(labels, batch)))
        .toList();
  }

  private static INDArray rows(INDArray matrix, int batch) {
    return matrix.get(NDArrayIndex.interval(64 * batch, 64 * (batch + 1))).dup();
  }

  private static INDArray noiseLabels(DataType type, int count) {
    return oneHot(type, new Random(3).ints(count, 0, CLASSES).toArray());
  }

  private static INDArray oneHot(DataType type, int[] labels) {
    INDArray matrix = Nd4j.zeros(type, labels.length, CLASSES);
    for (int row = 0; row < labels.length; row++) {
      matrix.putScalar(row, labels[row], 1);
    }
    return matrix;
  }
}
