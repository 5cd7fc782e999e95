package dev.waybill.cli.sealing;

import dev.waybill.PersonalData;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.Json;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
        name = "erased",
        description =
                "Lists the subjects' keys that were destroyed. After a restore, `waybill erase --again` takes the list.",
        footer = {"%nExample:", "  waybill keys erased > erased.txt"})
final class ErasedKeys extends DataCommand {

    @Override
    int run(PersonalData data) {
        List<String> ids = data.erasedKeys();
        out.json(Json.object("keys", ids));
        ids.forEach(out::line);
        return ExitStatus.DONE;
    }
}
