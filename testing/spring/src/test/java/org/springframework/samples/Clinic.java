package org.springframework.samples;

import dev.waybill.spring.WaybillListener;
import dev.waybill.spring.bank.Posted;
import org.springframework.stereotype.Service;

/** An application's class in a package of Spring's, as PetClinic's are. */
@Service
public class Clinic {

    @WaybillListener("visits")
    void on(Posted posted) {}
}
