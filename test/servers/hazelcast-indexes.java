import com.hazelcast.client.HazelcastClient;
import com.hazelcast.client.config.ClientConfig;
import com.hazelcast.client.impl.clientside.HazelcastClientProxy;
import com.hazelcast.client.impl.protocol.codec.MCGetMapConfigCodec;
import com.hazelcast.client.impl.spi.impl.ClientInvocation;

/** Takes an address and maps, and prints their indexes as Management Center reads them: no public API does. */
class Indexes {
  public static void main(String[] args) throws Exception {
    var config = new ClientConfig().setClusterName("omloop");
    config.getNetworkConfig().addAddress(args[0]);
    var hazelcast = (HazelcastClientProxy) HazelcastClient.newHazelcastClient(config);
    for (int map = 1; map < args.length; map++) {
      var request = new ClientInvocation(hazelcast.client, MCGetMapConfigCodec.encodeRequest(args[map]), null);
      for (var index : MCGetMapConfigCodec.decodeResponse(request.invoke().get()).globalIndexes)
        System.out.println(index.getName());
    }
    hazelcast.shutdown();
  }
}
