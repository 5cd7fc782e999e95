package dev.waybill.examples.shop.ledger;

import java.math.BigDecimal;
import java.util.List;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Query;

interface PostingRepository extends JpaRepository<Posting, Long> {

    record Balance(String account, BigDecimal amount) {}

    @Query("select p.account, sum(p.amount) from Posting p group by p.account")
    List<Balance> balances();
}
