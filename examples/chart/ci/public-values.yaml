type: LoadBalancer
