import java.util.Map;
import java.util.Random;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.IntegerSerializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** `Fill BROKERS RECORDS SEED TOPIC...` writes distinct text keys with integer values, and prints their checksum. */
public class Fill {
  public static void main(String[] args) {
    int records = Integer.parseInt(args[1]);
    var random = new Random(Long.parseLong(args[2]));
    Map<String, Object> settings = Map.of("bootstrap.servers", args[0], "linger.ms", 50);
    int checksum = 0;
    try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new IntegerSerializer())) {
      for (int serial = 0; serial < records; serial++) {
        String key = "key-" + serial;
        int value = random.nextInt(1_000_000);
        checksum += key.hashCode() * value;
        producer.send(new ProducerRecord<>(args[3 + serial % (args.length - 3)], key, value), (sent, error) -> {
          if (error == null) return;
          error.printStackTrace();
          Runtime.getRuntime().halt(1);
        });
      }
    }
    System.out.println(checksum);
  }
}
